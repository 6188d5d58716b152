"""The mathematics: arrays in, values out."""
