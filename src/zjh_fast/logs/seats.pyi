from typing import final

@final
class HandReader: ...
