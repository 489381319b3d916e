"""The file formats around GPU code: ELF, kernel descriptors, metadata and offload bundles.

Nothing is imported here, so that a command pays only for the formats that it meets.
"""
