"""Django's stock admin, as one file: `python django_site.py DATABASE PORT`."""

import sys

import django
from django.conf import settings
from django.core.management import call_command

APPS = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
PROCESSORS = [
    "template.context_processors.request",
    "contrib.auth.context_processors.auth",
    "contrib.messages.context_processors.messages",
]
MIDDLEWARE = [
    "contrib.sessions.middleware.SessionMiddleware",
    "middleware.csrf.CsrfViewMiddleware",
    "contrib.auth.middleware.AuthenticationMiddleware",
    "contrib.messages.middleware.MessageMiddleware",
]


def add_orders():
    """An order with inline lines. They stand among the models of `auth`, which spares them an app of their own."""
    from django.contrib import admin
    from django.db import connection, models

    class Order(models.Model):
        code = models.CharField(max_length=20, unique=True)
        email = models.EmailField()
        status = models.CharField(max_length=10, choices=[("Open", "Open"), ("Paid", "Paid")])

        class Meta:
            app_label = "auth"

        def __str__(self):
            return f"{self.code} ({self.status})"

    class Line(models.Model):
        order = models.ForeignKey(Order, models.CASCADE)
        product = models.CharField(max_length=20)
        quantity = models.PositiveIntegerField()

        class Meta:
            app_label = "auth"

    class Lines(admin.TabularInline):
        model, extra = Line, 1

    admin.site.register(Order, inlines=[Lines])
    with connection.schema_editor() as editor:
        editor.create_model(Order)
        editor.create_model(Line)


def serve(database, port):
    global urlpatterns
    settings.configure(
        DEBUG=True,
        SECRET_KEY="for tests",
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        INSTALLED_APPS=[f"django.contrib.{name}" for name in APPS],
        MIDDLEWARE=[f"django.{name}" for name in MIDDLEWARE],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": [f"django.{name}" for name in PROCESSORS]},
            }
        ],
    )
    django.setup()
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.urls import path

    call_command("migrate")
    add_orders()
    urlpatterns = [path("admin/", admin.site.urls)]
    User.objects.create_superuser("admin", password="sesame-1")
    call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)


if __name__ == "__main__":
    serve(*sys.argv[1:])
