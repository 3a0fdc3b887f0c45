"""What may have happened next in a story. Each kind of hypothesis is one function, and `model` lists them.

A function is given a story and the clues. It yields each way in which that kind of thing may have happened, with its
cost from `costs`. To follow a new habit, write one such function, give it a cost, and add it to a list in `model`.
"""
