"""The walk down the prefix tree, which enumeration, sampling and scoring share."""
