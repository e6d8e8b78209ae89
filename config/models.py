from django.contrib.postgres.fields import ArrayField
from django.db import models


class SavedForms(models.QuerySet["SavedForm"]):
    def changed_fields(self) -> set[str]:
        return {name for names in self.values_list("fields", flat=True) for name in names}


class SavedForm(models.Model):
    """One press of Save in the admin. It tells a repeat from a new save, and who changed a field. It holds no words."""

    key = models.CharField(max_length=64, primary_key=True)  # a hash of what was sent
    path = models.TextField()
    fields = ArrayField(models.TextField())  # those that it changed
    username = models.TextField()
    time = models.DateTimeField(auto_now_add=True, db_index=True)
    next_url = models.TextField(blank=True)
    visit = models.TextField(default="", db_index=True)
    page = models.TextField(default="")  # which showing of that visit it was sent from
    added = models.TextField(default="", blank=True)  # the admin's address for what it added

    objects = SavedForms.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.path


class FormVisit(models.Model):
    """A form's entry in a browser's history; see config/admin_site/visits.py. It holds no words."""

    id = models.CharField(max_length=12, primary_key=True)
    username = models.TextField()
    time = models.DateTimeField(auto_now_add=True, db_index=True)
    linked = models.BooleanField()  # it began on another of our pages
    showings = models.PositiveIntegerField(default=0)
    shown = models.JSONField(default=dict)  # by input: a keyed hash of the value

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.id


class FailedBackup(models.Model):
    """There is one row while the daily backup fails. It is not a file, because the disk may be what failed."""

    since = models.DateTimeField(auto_now_add=True)
    problem = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.problem
