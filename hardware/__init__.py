"""Devices: cameras, buttons, the OLED, the buzzer and the Pi itself."""
