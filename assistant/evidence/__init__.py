"""Layer 2: what an answer may rest on."""

from config.aliases import forwarding

__getattr__ = forwarding(__name__)
