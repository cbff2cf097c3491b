from typing import final

@final
class Transcoder:
    def feed(self, block: bytes) -> bytes: ...
