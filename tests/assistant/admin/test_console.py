from assistant.models import Turn
from tests.admin_users import CONSOLE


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
