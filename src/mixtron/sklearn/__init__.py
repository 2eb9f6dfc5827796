"""`from mixtron.sklearn import CRF` takes the place of sklearn-crfsuite's estimator."""

from mixtron.sklearn.estimator import CRF

__all__ = ["CRF"]
