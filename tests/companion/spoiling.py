"""Plain JSON with one value, anywhere in it, made into something that it should not be."""


def spoilt(plain, random):
    if not plain or not isinstance(plain, dict | list) or random.random() < 0.05:
        return random.choice([None, True, -1, 0, 7, 10**30, 1.5, "", "A", "B1", "z9", "\0", [], {}, [[]]])
    key = random.choice(list(plain) if isinstance(plain, dict) else range(len(plain)))
    plain[key] = spoilt(plain[key], random)
    return plain
