from chat.models.access import ApiKey, Counter
from chat.models.apps import App, Prompt, ServiceLink
from chat.models.conversations import Citation, Conversation, Message

__all__ = ["ApiKey", "App", "Citation", "Conversation", "Counter", "Message", "Prompt", "ServiceLink"]
