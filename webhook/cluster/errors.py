"""How a call to the API server fails."""


class ClusterError(Exception):
    """`status` is the HTTP status, or 0 if no answer came."""

    def __init__(self, message: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


class KubeconfigError(Exception):
    """Why a kubeconfig cannot be used. The message never holds a credential."""
