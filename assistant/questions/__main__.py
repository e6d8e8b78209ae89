from assistant.questions.classifier import fit_once

fit_once()
