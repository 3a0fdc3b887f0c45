"""What every game is written in and must offer, and the matches and records that are made of one."""
