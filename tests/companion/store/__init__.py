def stored(store, kind):
    """Every document of a kind, oldest first."""
    return [store.documents.get(kind, key) for key in store.documents.keys(kind)]
