"""The description's records as frozen tables: built once, cached, and read lazily for one GPU."""

from wavesmith.isa.description import Description, Processor, load_description
from wavesmith.isa.tables import Entry, FormRow, Tables

__all__ = ["Description", "Entry", "FormRow", "Processor", "Tables", "load_description"]
