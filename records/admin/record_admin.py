"""What the admin pages of every kind of record share."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from records import history
from records.admin import demo, states
from records.admin.fields_by_kind import reach_fields, shared_fields, text_labels
from records.admin.figure_warnings import figure_warnings
from records.admin.forms import PUBLISHING_FIELDS, RecordForm
from records.admin.translation_pages import TranslationPages, names_of_languages, offer_to_hold_back, offer_to_withdraw
from records.languages import languages
from records.models import Kind, Record, Translation
from records.publication import STANDINGS, most_public
from records.revision import lock_for_edit


def badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', state, states.LABELS[state])


class AttentionFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(key, states.LABELS[key]) for key in (*STANDINGS, "outdated", "excluded")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> QuerySet[Record]:
        def matches(record: Record) -> bool:
            return any(self.value() in (found.state, found.publication) for found in states.language_states(record))

        if self.value() == "excluded":
            return queryset.filter(excluded=True)
        return (
            queryset.filter(pk__in=[record.pk for record in queryset if matches(record)]) if self.value() else queryset
        )


class RecordAdmin(TranslationPages):
    form = RecordForm
    change_form_template = "admin/records/record.html"
    change_list_template = "admin/records/list.html"
    list_display = ["name", "in_languages", "status"]
    list_filter = [AttentionFilter]
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    search_fields = ["slug", *(f"translations__{name}" for name in Translation.TEXT_FIELDS)]
    ordering = ["-date", "-start", "position", "pk"]
    actions = ["unpublish", "exclude_records", "include_records"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Record]:
        return super().get_queryset(request).filter(kind__in=self.kinds).prefetch_related("translations")

    # The list

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        waiting = states.index.waiting([record.pk for record in changelist.result_list])
        for record in changelist.result_list:
            record.index_state = states.index_state(record, waiting)
        return changelist

    @admin.display(description=_("Title"))
    def name(self, record: Record) -> str:
        period = " – ".join(filter(None, [record.start, "…" if record.open else record.end]))
        return render_to_string("admin/records/name.html", {"record": record, "when": record.date or period})

    @admin.display(description=_("Languages"))
    def in_languages(self, record: Record) -> str:
        return render_to_string("admin/records/chips.html", {"states": states.language_states(record)})

    @admin.display(description=_("Status"))
    def status(self, record: Any) -> str:
        state = most_public({text.standing for text in record.translations.all()})
        return format_html("{} {}", badge(state), badge(record.index_state))

    def _change_each(self, request: HttpRequest, records: QuerySet[Record], what: str, **change: bool) -> None:
        with transaction.atomic():
            lock_for_edit()
            for record in records.all():
                history.remember_first_state(record.pk)
                for row in record.translations.all() if "draft" in change else [record]:
                    vars(row).update(change)
                    row.save()
                self.log_change(request, record, what)
                history.remember(record.pk, request.user, what)
        messages.success(request, what)

    @admin.action(description=_("Unpublish in every language"), permissions=["change"])
    def unpublish(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        self._change_each(request, records, gettext("Unpublished in every language."), draft=True)

    @admin.action(description=_("Keep from the assistant"), permissions=["change"])
    def exclude_records(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        self._change_each(request, records, gettext("Kept from the assistant."), excluded=True)

    @admin.action(description=_("Let the assistant use"), permissions=["change"])
    def include_records(self, request: HttpRequest, records: QuerySet[Record]) -> None:
        self._change_each(request, records, gettext("Given back to the assistant."), excluded=False)

    # The form

    @transaction.atomic
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            lock_for_edit()
        return super().changeform_view(request, *args, **kwargs)

    def new_kind(self, request: HttpRequest) -> str:
        return self.kinds[0]

    def get_fieldsets(self, request: HttpRequest, obj: Record | None = None) -> Any:
        record = obj or Record(kind=self.new_kind(request))
        shared = [*shared_fields(record), *([] if record.kind == Kind.PROFILE else ["position"]), "excluded"]
        shared += reach_fields(record)
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ["name", "excluded"]})]
        return [
            (None, {"fields": ["original", *text_labels(record), *PUBLISHING_FIELDS]}),
            (_("The same in every language"), {"fields": shared}),
        ]

    def get_form(self, request: HttpRequest, obj: Record | None = None, change: bool = False, **kwargs: Any) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return super().get_form(request, obj, change, form=ModelForm, fields=[])
        form: Any = super().get_form(request, obj, change, **kwargs)
        form.kind = self.new_kind(request)
        return form

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """A new record is in the language of the owner's profile, or else of the admin."""
        own = Record.objects.filter(kind=Kind.PROFILE, demo=False).values_list("original", flat=True).first()
        return {"original": own or states.admin_language()}

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:  # type: ignore[override]
        context["directions"] = {code: found.direction for code, found in languages().items()}
        if kwargs.get("obj"):
            record = self.get_queryset(request).get(pk=kwargs["obj"].pk)  # as stored: a refused form has altered `obj`
            original = states.text_in(record, record.original)
            context |= {
                "title": str(record),
                "subtitle": None,
                "record": record,
                "lang": record.original,
                "states": states.language_states(record),
                "index_badge": badge(states.index_state(record, states.index.waiting([record.pk]))),
                "page_link": original and self.page_link(original),
                "offer": original and (offer_to_hold_back(original) or offer_to_withdraw(original)),
            }
        return super().render_change_form(request, context, **kwargs)

    def save_model(self, request: HttpRequest, obj: Record, form: RecordForm, change: bool) -> None:
        if change:
            history.remember_first_state(obj.pk)
        obj.save()
        form.save_text()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if form.instance.demo and "title" in form.changed_data:
            demo.adopt(request, form.instance.pk)
        edited = [str(form.fields[name].label) for name in form.changed_data]
        if edited or not change:
            comment = gettext("Edited: %s.") % ", ".join(edited) if change else gettext("Created.")
            history.remember(form.instance.pk, request.user, comment)
            self._warn_about_translations(request, self.get_queryset(request).get(pk=form.instance.pk), form)

    def _warn_about_translations(self, request: HttpRequest, record: Record, form: RecordForm) -> None:
        others = [text for text in record.translations.all() if text.lang != record.original]

        def warn(message: str, texts: list[Translation]) -> None:
            if texts:
                messages.warning(request, message % names_of_languages(texts))

        if form.followers:
            messages.info(request, gettext("The status also holds for: %s.") % names_of_languages(form.followers))
        if offer := offer_to_hold_back(form.text):
            messages.warning(request, offer)
        if set(Translation.TEXT_FIELDS) & set(form.changed_data):
            warn(gettext("Now outdated: %s."), [text for text in others if text.original_digest != form.text.digest()])
            if offer := offer_to_withdraw(form.text):
                messages.warning(request, offer)
            warn(gettext("The figures differ in: %s."), [text for text in others if figure_warnings(text, form.text)])

    # Deleting

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Name the records and their languages, not the hundreds of index rows that go with them."""
        listed: list[Any] = []
        for record in objs:
            listed += [str(record), [languages()[text.lang].name for text in record.translations.all()]]
        return listed, {self.opts.verbose_name_plural: len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Record) -> None:
        history.discard(Record.objects.filter(pk=obj.pk), request.user)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> None:
        history.discard(queryset, request.user)
