from assistant.questions import classifier, intent_classifier

for model in (classifier.QUESTIONS, intent_classifier.MODEL, intent_classifier.SECOND_OPINION):
    classifier.fit_once(model)
