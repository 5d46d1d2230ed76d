"""How a download fails when the user's input was fine."""


class DownloadError(Exception):
    """The network, the host or the disk failed. The message says what is kept, and what to do."""


class RefusedError(DownloadError):
    """The host answers, but not with the file. Asking again at once will not help."""


class HiccupError(DownloadError):
    """It may work at the next try."""
