"""What the owner chooses that is not a fact about them: the look, the menu and the old addresses."""
