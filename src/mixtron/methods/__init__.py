"""The methods that no setting expresses. Studies run them, and `train` never reaches them."""
