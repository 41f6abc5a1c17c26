"""Generator parameters: reading, checking, tuning and writing them."""
