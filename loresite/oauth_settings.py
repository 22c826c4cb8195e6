"""The settings of django-oauth-toolkit."""

from typing import Any

_RFC_9700 = ("IMPLICIT_GRANT", "PASSWORD_GRANT", "PKCE_METHOD", "AUTHZ_RESPONSE_ISS", "TOKEN_STORAGE")


def provider(public_url: str) -> dict[str, Any]:
    return {
        "OIDC_ISS_ENDPOINT": public_url,
        "OAUTH2_PROTECTED_RESOURCE_IDENTIFIER": f"{public_url}/mcp",
        "OAUTH2_PROTECTED_RESOURCE_NAME": "Lore Engine",
        "OAUTH2_VALIDATOR_CLASS": "entities.access.oauth.validator.Validator",
        "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
        "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none"],
        "SCOPES": {"lore": "One world, in the role that you choose"},
        "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
        "REFRESH_TOKEN_EXPIRE_SECONDS": 90 * 24 * 3600,
        "REFRESH_TOKEN_REUSE_PROTECTION": True,
        # Plain HTTP only to loopback, on any port. The rest open a program on the user's computer.
        "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode", "vscode-insiders"],
        "ALLOW_LOCALHOST_LOOPBACK": True,
        "DCR_ENABLED": True,
        "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
        # Registrations cannot be changed, so the token for that is never given out.
        "DCR_REGISTRATION_TOKEN_EXPIRE_SECONDS": 0,
        "CIMD_ENABLED": True,
        "CIMD_METADATA_FETCHER": "entities.access.oauth.clients.DocumentFetcher",
        "CIMD_REGISTRATION_PERMISSION_CLASSES": ["entities.access.oauth.clients.OnlyForConsent"],
        **{f"COMPLIANT_BCP_RFC9700_{rule}": True for rule in _RFC_9700},
    }
