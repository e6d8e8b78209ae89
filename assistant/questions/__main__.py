from assistant.questions import classifier, intent_classifier

for model in (classifier.QUESTIONS, intent_classifier.MODEL):
    classifier.fit_once(model)
