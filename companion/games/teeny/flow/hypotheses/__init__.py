"""What may have happened next in a story. Each kind of hypothesis is one function, and `model` lists them.

A function is given a story and the clues. For each way in which that kind of thing may have happened, it yields a
cost from `costs` and a trial, which the search calls if that cost is low enough.
"""
