"""The settings of the admin's pages: middleware, templates and theme."""

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "admin_ui.middleware.content_security_policy",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["admin_ui.templatetags.components"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
THEME = {
    "SITE_TITLE": "Lore Engine",
    "SITE_HEADER": "Lore Engine",
    "SITE_SYMBOL": "auto_stories",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/admin_ui/icon.svg"}],
    "STYLES": ["/static/admin_ui/admin.css"],
    "SHOW_HISTORY": False,
    "SHOW_VIEW_ON_SITE": False,
}
