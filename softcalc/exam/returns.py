"""List the returned files of paths, directories and zip archives, and read each on demand."""

import functools
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from softcalc.errors import InputError, SourceLocation, truncate_text
from softcalc.immutable import immutable
from softcalc.limits import MAX_FILE_BYTES
from softcalc.marking.submission_files import is_metadata_name, list_files
from softcalc.marking.submission_reader import ANSWER_SUFFIXES

MAX_FILE_COUNT = 50_000
MAX_TOTAL_BYTES = 500_000_000
MAX_NESTED_ARCHIVE_BYTES = 20_000_000
MAX_NESTED_FILE_COUNT = 5_000
MAX_ARCHIVE_DEPTH = 2
_MAX_OPEN_ARCHIVES = 4
_UTF8_NAME_FLAG = 0x800
# zipfile raises RuntimeError for an encrypted member. InputError is a ValueError.
_READ_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    IndexError,
    OSError,
    RuntimeError,
    ValueError,
)


class _Source(NamedTuple):
    """A file on disk and, for each enclosing archive, the index of the member that leads on.

    `modified_ns` keeps a cached archive from standing for a later file of that name.
    """

    disk_path: str = ""
    modified_ns: int = 0
    member_indexes: tuple[int, ...] = ()
    byte_count: int = 0


@immutable
class ReturnedFile:
    """The `source` of one file's content, or the `error` that prevents reading it.

    `path` continues through any archive, and is only ever displayed. `relative_path` is its part
    below the command-line argument. `timestamp` is the modification time, in POSIX seconds.
    """

    path: str
    relative_path: str
    timestamp: float = 0
    source: _Source = _Source()
    error: str = ""

    def read_data(self) -> bytes:
        """Return the content, in any process. Raise InputError if it cannot be read."""
        if self.error:
            raise InputError(self.error)
        try:
            return _read_source(self.source)
        except _READ_ERRORS as error:
            raise InputError(_describe_error(error)) from None

    @property
    def display_name(self) -> str:
        """The name by which the gradebook refers to the file."""
        return self.relative_path or self.path

    @property
    def suffix(self) -> str:
        """The lower-case suffix of `path`, with its dot."""
        return os.path.splitext(self.path)[1].lower()


def list_returned_files(
    paths: Sequence[str], excluded_paths: Sequence[str] = ()
) -> list[ReturnedFile]:
    """List each file at or below `paths`, replacing an archive by its members.

    `excluded_paths` are skipped inside directories. Raise InputError if one of `paths` does not
    exist, or if the files together exceed MAX_FILE_COUNT or MAX_TOTAL_BYTES.
    """
    for path in paths:
        if not os.path.exists(path):
            raise InputError("does not exist. Check the name.", location=SourceLocation(path))
    lister = _ReturnLister()
    files: list[ReturnedFile] = []
    for path in list_files(paths, excluded_paths):
        files += lister.list_path(ReturnedFile(path, _get_relative_path(path, paths)))
    return files


def close_archives() -> None:
    """Close the archives that this process keeps open between reads."""
    _open_archive.cache_clear()


@functools.lru_cache(maxsize=_MAX_OPEN_ARCHIVES)
def _open_archive(disk_path: str, modified_ns: int, indexes: tuple[int, ...]) -> zipfile.ZipFile:
    """Open an archive, which closes itself once it leaves the cache."""
    if not indexes:
        return zipfile.ZipFile(disk_path)
    data = _read_source(_Source(disk_path, modified_ns, indexes, MAX_NESTED_ARCHIVE_BYTES))
    return zipfile.ZipFile(io.BytesIO(data))


def _read_source(source: _Source) -> bytes:
    """Read at most `source.byte_count` bytes, even if the file has grown since it was listed."""
    if not source.member_indexes:
        with open(source.disk_path, "rb") as stream:
            return stream.read(source.byte_count)
    archive = _open_archive(source.disk_path, source.modified_ns, source.member_indexes[:-1])
    member = archive.infolist()[source.member_indexes[-1]]
    # Only these two are decompressed in blocks of bounded size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("has an unsupported compression method. Use deflate.")
    with archive.open(member) as member_stream:
        return member_stream.read(source.byte_count)


def _get_relative_path(path: str, arguments: Sequence[str]) -> str:
    """Return `path` below its directory argument, or else its base name, or "" for an archive."""
    for argument in arguments:
        if path.startswith(os.path.join(argument, "")):
            return os.path.relpath(path, argument)
    return "" if path.lower().endswith(".zip") else os.path.basename(path)


class _TotalLimitError(InputError):
    """The returns as a whole exceed a limit, which ends the run."""


class _ReturnLister:
    """Lists files and the members of archives, and counts them against the limits on the total."""

    def __init__(self) -> None:
        self._file_count = 0
        self._byte_count = 0

    def list_path(self, file: ReturnedFile) -> list[ReturnedFile]:
        """Return `file` with its source, or its members if it is an archive."""
        if not os.path.isfile(file.path):
            return [replace(file, error="is neither a regular file nor a readable directory.")]
        try:
            status = os.stat(file.path)
            source = _Source(file.path, status.st_mtime_ns, (), status.st_size)
            file = replace(file, timestamp=status.st_mtime, source=source)
            return self._list_file(file)
        except _READ_ERRORS as error:
            return [_attach_error(file, error)]

    def _list_file(self, file: ReturnedFile) -> list[ReturnedFile]:
        depth = len(file.source.member_indexes)
        is_archive = file.suffix == ".zip"
        if is_archive and not depth:
            return list(self._iter_members(file))
        if is_archive and depth >= MAX_ARCHIVE_DEPTH:
            raise InputError(f"is an archive nested over the limit of {MAX_ARCHIVE_DEPTH} levels.")
        if not is_archive and file.suffix not in ANSWER_SUFFIXES:
            file_type = truncate_text(file.suffix or "no suffix")
            raise InputError(
                f"has an unsupported type ({file_type}), not .xlsx, .ods, .csv, .yaml."
            )
        max_bytes = MAX_NESTED_ARCHIVE_BYTES if is_archive else MAX_FILE_BYTES
        if file.source.byte_count > max_bytes:
            raise InputError(f"is over the limit of {max_bytes // 10**6} MB.")
        if is_archive:
            return list(self._iter_members(file))
        self._add_to_total(file, file_count=int(not depth), byte_count=file.source.byte_count)
        return [file]

    def _iter_members(self, archive_file: ReturnedFile) -> Iterator[ReturnedFile]:
        disk_path, modified_ns, parent_indexes, _ = archive_file.source
        all_members = _open_archive(disk_path, modified_ns, parent_indexes).infolist()
        members = {index: item for index, item in enumerate(all_members) if _is_user_file(item)}
        if parent_indexes:
            _check_nested_archive(list(members.values()))
        self._add_to_total(archive_file, file_count=len(members), byte_count=0)
        for index, member in members.items():
            source = _Source(disk_path, modified_ns, (*parent_indexes, index), member.file_size)
            file = replace(_describe_member(archive_file, member), source=source)
            try:
                yield from self._list_file(file)
            except _READ_ERRORS as error:
                yield _attach_error(file, error)

    def _add_to_total(self, file: ReturnedFile, file_count: int, byte_count: int) -> None:
        self._file_count += file_count
        self._byte_count += byte_count
        if self._file_count > MAX_FILE_COUNT or self._byte_count > MAX_TOTAL_BYTES:
            message = (
                f"takes the returns over the limit of {MAX_FILE_COUNT:,} files or "
                f"{MAX_TOTAL_BYTES // 10**6} MB. Remove the files that are not submissions."
            )
            raise _TotalLimitError(message, location=SourceLocation(file.path))


def _check_nested_archive(members: Sequence[zipfile.ZipInfo]) -> None:
    """Raise InputError if one student's archive would use up the limits of the whole class."""
    byte_count = sum(member.file_size for member in members)
    if len(members) > MAX_NESTED_FILE_COUNT or byte_count > MAX_NESTED_ARCHIVE_BYTES:
        raise InputError(
            f"expands to over the limit of {MAX_NESTED_FILE_COUNT:,} files or "
            f"{MAX_NESTED_ARCHIVE_BYTES // 10**6} MB."
        )


def _attach_error(file: ReturnedFile, error: Exception) -> ReturnedFile:
    if isinstance(error, _TotalLimitError):
        raise error
    return replace(file, error=_describe_error(error))


def _describe_error(error: Exception) -> str:
    if isinstance(error, InputError):
        return error.message
    return f"cannot be read ({truncate_text(getattr(error, 'strerror', None) or error)})."


def _is_user_file(member: zipfile.ZipInfo) -> bool:
    names = [name for name in re.split(r"[/\\]", member.filename) if name not in (".", "..")]
    return bool(names and names[-1]) and not any(map(is_metadata_name, names))


def _describe_member(archive_file: ReturnedFile, member: zipfile.ZipInfo) -> ReturnedFile:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME_FLAG:
        # macOS writes UTF-8 names without setting the flag, and zipfile then assumes cp437.
        name = name.encode("cp437", "replace").decode(errors="replace")
    relative_path = f"{archive_file.relative_path}/{name}".removeprefix("/")
    try:
        timestamp = datetime(*member.date_time).timestamp()
    except ValueError:
        timestamp = archive_file.timestamp
    return ReturnedFile(f"{archive_file.path}/{name}", relative_path, timestamp)
