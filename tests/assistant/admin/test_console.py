from assistant.models import Turn
from tests.admin_users import CONSOLE, LOG


def test_the_console_shows_each_layer(owner, write, model):
    write(title="Ferry delays", body="I cut ferry delays by 31 percent.", embed=True)
    assert "rates, availability or hiring" in owner.save(CONSOLE, question="What is her day rate?")
    assert not model.calls
    model.reply = "She cut ferry delays by 77 percent [1]."
    page = owner.save(CONSOLE, question="By how much were ferry delays cut?")
    assert all(
        words in page for words in ("reaches the threshold", "What the model was told", "77 percent", "withheld")
    )
    assert not Turn.objects.exists()


def test_asking_again_keeps_the_conversation(owner, write, logged):
    write(title="Otters", summary="They hold hands.", record={"date": "2024"})
    write(title="Terns", summary="They fly from pole to pole.", record={"date": "2023"}, embed=True)
    _, second, _ = logged("What has she written?", "tell me about the second one", "What is her day rate?")
    again = f"{CONSOLE}?turn={second.pk}"
    assert again in owner.read(f"{LOG}{second.pk}/change/")
    earlier, _, reply = owner.save(again).partition("The reply")
    assert "What has she written?" in earlier and "day rate" not in earlier
    assert reply.index("pole to pole") < reply.index("1. May it be answered?")
    second.delete()
    assert "no longer in the log" in owner.read(again)
