"""Cut out the parts of a Linux library that are never loaded, which `strip` cannot do for a wheel's."""

import struct
from typing import NamedTuple

_SIGNATURE = b"\x7fELF\x02\x01"  # The library has 64-bit, little-endian numbers.
_FILE_HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
_PROGRAM_HEADER = struct.Struct("<IIQQQQQQ")
# A segment's place in the file and its address must differ by whole pages. No common system has larger ones.
_PAGE_BYTES = 2**16


class _FileHeader(NamedTuple):
    identity: bytes
    kind: int
    machine: int
    version: int
    entry: int
    segments_at: int
    sections_at: int
    flags: int
    size: int
    segment_header_size: int
    segment_count: int
    section_header_size: int
    section_count: int
    names_section: int


class _Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    address: int
    physical_address: int
    file_size: int
    memory_size: int
    alignment: int


def without_gaps(library: bytes) -> bytes:
    """The library with the same segments at the same addresses, and no whole page between them in the file.

    The loader reads only segments, so the table of sections is dropped instead of being corrected.
    """
    if not library.startswith(_SIGNATURE):
        return library
    header = _FileHeader(*_FILE_HEADER.unpack_from(library))
    table = library[header.segments_at :][: header.segment_count * _PROGRAM_HEADER.size]
    segments = [_Segment(*fields) for fields in _PROGRAM_HEADER.iter_unpack(table)]
    used = [range(header.size), range(header.segments_at, header.segments_at + len(table))]
    used += [range(segment.offset, segment.offset + segment.file_size) for segment in segments]

    result = bytearray()
    new_offsets = {}
    end = 0
    for span in sorted(used, key=lambda span: span.start):
        end += max(span.start - end, 0) // _PAGE_BYTES * _PAGE_BYTES
        new_offsets[span.start] = len(result) + span.start - end
        result += library[end : span.stop]
        end = max(end, span.stop)

    header = header._replace(
        segments_at=new_offsets[header.segments_at], sections_at=0, section_count=0, names_section=0
    )
    _FILE_HEADER.pack_into(result, 0, *header)
    for number, old in enumerate(segments):
        new = old._replace(offset=new_offsets[old.offset], alignment=min(old.alignment, _PAGE_BYTES))
        _PROGRAM_HEADER.pack_into(result, header.segments_at + number * _PROGRAM_HEADER.size, *new)
    return bytes(result)
