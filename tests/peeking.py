"""Looking inside a model or a corpus, be it a public one or the library's own."""

from mixtron.structures.weights import nonzero


def inner(model):
    return getattr(model, "_inner", model)


def digest(model):
    return inner(model).summary(0)["weights_sha256"]


def named_weights(model):
    listed = inner(model).summary(len(nonzero(inner(model).weights)))["features"]
    return {(entry["feature"], entry["label"]): entry["weight"] for entry in listed}
