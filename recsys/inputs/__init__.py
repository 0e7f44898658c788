"""Turns users' files, frames, tables and queries into the standard input tables.

A source is opened as parts (`opener`), its headers are recognised (`headers`), its cells are cast
(`cells`), and the result is checked as sales, ratings or a list of ids.
"""

from recsys.inputs.id_lists import read_table
from recsys.inputs.locations import Source, input_paths
from recsys.inputs.ratings import read_ratings
from recsys.inputs.sales import read_sales

__all__ = ["Source", "input_paths", "read_ratings", "read_sales", "read_table"]
