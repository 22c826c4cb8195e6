"""The settings of the admin's pages: middleware, templates, passwords and theme."""

MIDDLEWARE = [
    "admin_ui.middleware.https_beyond_loopback",
    "django.middleware.security.SecurityMiddleware",
    "loresite.request_sizes.refuse_large_forms",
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
PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator", "OPTIONS": options}
    for name, options in (
        ("MinimumLength", {"min_length": 10}),
        ("UserAttributeSimilarity", {}),
        ("CommonPassword", {}),
        ("NumericPassword", {}),
    )
]
SILENCED_CHECKS = [
    # The redirect to HTTPS would break loopback; `https_beyond_loopback` does its job.
    "security.W008",
    # HSTS for subdomains, and its preload list, bind other sites: they are for a domain's owner to choose.
    "security.W005",
    "security.W021",
]
THEME = {
    "SITE_TITLE": "Lore Engine",
    "SITE_HEADER": "Lore Engine",
    "SITE_SYMBOL": "auto_stories",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/admin_ui/icon.svg"}],
    "STYLES": ["/static/admin_ui/admin.css"],
    "SCRIPTS": ["/static/admin_ui/admin.js"],
    "SHOW_HISTORY": False,
    "SHOW_VIEW_ON_SITE": False,
}
