"""The chat model drafts translations. docs/chat-model.md describes it."""
