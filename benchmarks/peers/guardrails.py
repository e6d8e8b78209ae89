"""Times NeMo Guardrails' first whole sentence, when it checks before it sends. Its check here does no work."""

import asyncio
import json
import sys
import time

from nemoguardrails import LLMRails, RailsConfig
from nemoguardrails.actions.rail_outcome import RailOutcome

FLOW = """
define subflow check sentence
  $outcome = execute check_sentence
  if $outcome.is_blocked
    bot refuse to respond
    stop
"""


async def check_sentence(**_: object) -> RailOutcome:
    return RailOutcome.allow()


async def main(url: str, chunking: dict[str, int], turns: int) -> list[float]:
    streaming = {"enabled": True, "stream_first": False, **chunking}
    config = {
        "models": [{"type": "main", "engine": "openai", "model": "scripted", "parameters": {"base_url": url}}],
        "rails": {"output": {"flows": ["check sentence"], "streaming": streaming}},
    }
    rails = LLMRails(RailsConfig.from_content(FLOW, json.dumps(config)))
    rails.register_action(check_sentence, "check_sentence")
    moments = []
    for turn in range(turns):
        pieces = rails.stream_async(messages=[{"role": "user", "content": f"Question {turn}?"}])
        moments.append(min([time.monotonic() async for piece in pieces if piece.endswith(".")]))
    return moments


if __name__ == "__main__":
    print(json.dumps(asyncio.run(main(**json.load(sys.stdin)))))
