package omnigraph.compiler.schema;

import static omnigraph.compiler.error.DiagnosticCode.BAD_ANNOTATION;
import static omnigraph.compiler.error.DiagnosticCode.BAD_EMBED;
import static omnigraph.compiler.error.DiagnosticCode.MISPLACED_CONSTRAINT;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.syntax.Note;
import omnigraph.compiler.syntax.SchemaFile;
import omnigraph.compiler.syntax.SchemaFile.PropertyDecl;
import omnigraph.compiler.syntax.SchemaFile.TypeDecl;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.syntax.Term.Constant;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType.VectorOf;

/** Checks the annotations that have a meaning, and keeps the others as they are. */
record Annotations(Source source) {
    private static final Set<String> TEXTUAL =
            Set.of(Annotation.DESCRIPTION, Annotation.INSTRUCTION, Annotation.RENAME_FROM);

    List<Annotation> ofType(TypeDecl type) {
        for (Note note : type.notes()) {
            if (note.name().is(Annotation.EMBED)) {
                throw source.error(MISPLACED_CONSTRAINT, note.name().at(), "`@embed` belongs on a Vector property");
            }
        }
        return checked(type.notes());
    }

    List<Annotation> ofProperty(PropertyDecl property) {
        for (Note note : property.notes()) {
            if (note.name().is(Annotation.INSTRUCTION)) {
                throw source.error(
                        BAD_ANNOTATION, note.name().at(), "`@instruction` belongs on a type", "use `@description`");
            }
        }
        return checked(property.notes());
    }

    void checkEmbedding(TypeDecl type, PropertyDecl property, Map<String, Property> columns) {
        for (Note note : property.notes()) {
            if (!note.name().is(Annotation.EMBED)) {
                continue;
            }
            int at = note.name().at();
            Property vector = Objects.requireNonNull(columns.get(property.name().text()));
            if (type instanceof SchemaFile.Edge || !(vector.type() instanceof VectorOf)) {
                throw source.error(BAD_EMBED, at, "`@embed` belongs on a Vector property of a node");
            }
            String name = note.argument() == null ? "" : note.argument().value().toString();
            Property text = columns.get(name);
            if (text == null || text.isSystem() || text.type() != Scalar.STRING) {
                throw source.error(
                        BAD_EMBED,
                        at,
                        "`@embed` must name a String property of " + type.name(),
                        text == null ? didYouMean(name, columns.keySet().stream()) : null);
            }
            note.options().forEach((option, value) -> {
                if (!option.equals("model") || !(value.value() instanceof String model) || model.isBlank()) {
                    throw source.error(BAD_EMBED, value.at(), "the only option of `@embed` is `model=\"name\"`");
                }
            });
        }
    }

    private List<Annotation> checked(List<Note> notes) {
        Set<String> seen = new HashSet<>();
        for (Note note : notes) {
            String name = note.name().text();
            if (TEXTUAL.contains(name) && note.soleText() == null) {
                throw source.error(
                        BAD_ANNOTATION, note.name().at(), "`@" + name + "` takes one string that is not blank");
            }
            if (!seen.add(name) && (TEXTUAL.contains(name) || name.equals(Annotation.EMBED))) {
                throw source.error(BAD_ANNOTATION, note.name().at(), "`@" + name + "` is given twice");
            }
        }
        return notes.stream().map(Annotations::annotation).toList();
    }

    private static Annotation annotation(Note note) {
        Map<String, String> options = new LinkedHashMap<>();
        note.options().forEach((name, value) -> options.put(name, text(value)));
        return new Annotation(
                note.name().text(),
                note.argument() == null ? null : text(note.argument()),
                Collections.unmodifiableMap(options));
    }

    private static String text(Constant constant) {
        return constant.type() == Scalar.U64
                ? Long.toUnsignedString((Long) constant.value())
                : constant.value().toString();
    }
}
