"""Decoding, under the name by which the readers know it."""

from entities.decoding import Undecodable, decode, storable

__all__ = ["Undecodable", "decode", "storable"]
