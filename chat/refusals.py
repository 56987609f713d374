"""Why a request is turned away. Each door puts a refusal into its own protocol's shape."""


class Refusal(Exception):
    def __init__(self, status: int, detail: str, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.headers = {} if retry_after is None else {"Retry-After": str(retry_after)}


def database_unavailable() -> Refusal:
    return Refusal(503, "数据库暂时不可用，请稍后再试。", retry_after=5)
