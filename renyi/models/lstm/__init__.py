"""The LSTM: its recipes, its training, and its arrangement for walking the prefix tree."""
