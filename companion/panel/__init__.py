"""The OLED and the buttons: the match's screen, the menu over it, and the welcome screen."""
