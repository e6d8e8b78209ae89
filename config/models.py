from django.contrib.postgres.fields import ArrayField
from django.db import models


class SavedForm(models.Model):
    """One press of Save in the admin. It tells a repeat from a new save, and who changed a field. It holds no words."""

    key = models.CharField(max_length=64, primary_key=True)  # a hash of what was sent
    path = models.TextField()
    fields = ArrayField(models.TextField())  # those that it changed
    username = models.TextField()
    time = models.DateTimeField(auto_now_add=True, db_index=True)
    next_url = models.TextField(blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.path
