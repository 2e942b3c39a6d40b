"""How often the verdict is wrong, on lexicons from known truths."""
