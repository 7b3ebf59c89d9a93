package omnigraph.compiler.schema;

import static omnigraph.compiler.error.DiagnosticCode.BAD_CARDINALITY;
import static omnigraph.compiler.error.DiagnosticCode.BAD_PROPERTY_TYPE;
import static omnigraph.compiler.error.DiagnosticCode.DUPLICATE_PROPERTY;
import static omnigraph.compiler.error.DiagnosticCode.DUPLICATE_TYPE;
import static omnigraph.compiler.error.DiagnosticCode.INTERFACE_MISMATCH;
import static omnigraph.compiler.error.DiagnosticCode.RESERVED_PROPERTY;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_ENDPOINT;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_INTERFACE;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import omnigraph.compiler.catalog.Cardinality;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.Constraints;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.SchemaFile;
import omnigraph.compiler.syntax.SchemaFile.Card;
import omnigraph.compiler.syntax.SchemaFile.PropertyDecl;
import omnigraph.compiler.syntax.SchemaFile.TypeDecl;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** Resolves the declarations of one file, which may come in any order. */
final class CatalogBuilder {
    /** Columns that Lance adds to a scan. */
    private static final Set<String> RESERVED_PROPERTIES = Set.of(
            "_distance",
            "_score",
            "_rowid",
            "_rowaddr",
            "_rowoffset",
            "_row_created_at_version",
            "_row_last_updated_at_version");

    private final Source source;
    private final ToIntFunction<String> idOfPath;
    private final Map<Integer, List<Integer>> keyOrders;
    private final Annotations annotations;
    private final Map<String, Map<String, PropertyDecl>> interfaces = new HashMap<>();
    private final Map<String, NodeType> nodes = new LinkedHashMap<>();

    CatalogBuilder(Source source, ToIntFunction<String> idOfPath, Map<Integer, List<Integer>> keyOrders) {
        this.source = source;
        this.idOfPath = idOfPath;
        this.keyOrders = keyOrders;
        this.annotations = new Annotations(source);
    }

    Catalog build() {
        SchemaFile file = SchemaFile.parse(source);
        for (SchemaFile.Interface template : file.interfaces()) {
            requireNew(template.name());
            template.properties().forEach(annotations::ofProperty);
            interfaces.put(template.name().text(), declared(template.properties()));
        }
        for (SchemaFile.Node node : file.nodes()) {
            requireNew(node.name());
            nodes.put(node.name().text(), node(node));
        }
        Map<String, EdgeType> edges = new LinkedHashMap<>();
        for (SchemaFile.Edge edge : file.edges()) {
            EdgeType earlier = edges.put(edge.name().text().toLowerCase(Locale.ROOT), edge(edge));
            if (earlier != null) {
                throw source.error(
                        DUPLICATE_TYPE,
                        edge.name().at(),
                        "the edge type `" + earlier.name() + "` is already declared",
                        "edge names must differ in more than case");
            }
        }
        return new Catalog(source.text(), List.copyOf(nodes.values()), List.copyOf(edges.values()));
    }

    private void requireNew(Name name) {
        if (interfaces.containsKey(name.text()) || nodes.containsKey(name.text())) {
            throw source.error(DUPLICATE_TYPE, name.at(), "`" + name + "` is already declared");
        }
    }

    private NodeType node(SchemaFile.Node node) {
        Map<String, PropertyDecl> properties = declared(node.body().properties());
        node.interfaces().forEach(name -> inherit(name, properties));
        Table table = table(node, List.of(Property.ID), properties);
        return new NodeType(
                table.id(),
                node.name().text(),
                table.columns(),
                table.constraints(),
                node.interfaces().stream().map(Name::text).distinct().toList(),
                annotations.ofType(node));
    }

    private void inherit(Name name, Map<String, PropertyDecl> properties) {
        Map<String, PropertyDecl> template = interfaces.get(name.text());
        if (template == null) {
            throw source.error(
                    UNKNOWN_INTERFACE,
                    name.at(),
                    "unknown interface `" + name + "`",
                    didYouMean(name.text(), interfaces.keySet().stream()));
        }
        for (PropertyDecl wanted : template.values()) {
            PropertyDecl own = properties.putIfAbsent(wanted.name().text(), wanted);
            if (own != null && !spelledType(own).equals(spelledType(wanted))) {
                throw source.error(
                        INTERFACE_MISMATCH,
                        own.type().at(),
                        "`%s` is %s here, but %s in `%s`"
                                .formatted(own.name(), spelledType(own), spelledType(wanted), name));
            }
        }
    }

    private EdgeType edge(SchemaFile.Edge edge) {
        NodeType from = endpoint(edge.source());
        NodeType to = endpoint(edge.target());
        Map<String, PropertyDecl> properties = declared(edge.body().properties());
        for (PropertyDecl property : properties.values()) {
            if (property.name().is("from") || property.name().is("to")) {
                throw source.error(
                        RESERVED_PROPERTY,
                        property.name().at(),
                        "on an edge, `" + property.name() + "` names an endpoint");
            }
        }
        Table table = table(edge, List.of(Property.ID, Property.SOURCE, Property.TARGET), properties);
        return new EdgeType(
                table.id(),
                edge.name().text(),
                from,
                to,
                cardinality(edge.card()),
                table.columns(),
                table.constraints(),
                annotations.ofType(edge));
    }

    private NodeType endpoint(Name name) {
        NodeType node = nodes.get(name.text());
        if (node == null) {
            String fix = interfaces.containsKey(name.text())
                    ? "an interface cannot be an endpoint"
                    : didYouMean(name.text(), nodes.keySet().stream());
            throw source.error(UNKNOWN_ENDPOINT, name.at(), "unknown node type `" + name + "`", fix);
        }
        return node;
    }

    private Cardinality cardinality(@Nullable Card card) {
        if (card == null) {
            return Cardinality.ANY;
        }
        long max = card.max() == null ? Cardinality.UNBOUNDED : card.max();
        if (card.min() > max || max > Cardinality.UNBOUNDED) {
            throw source.error(BAD_CARDINALITY, card.at(), "`@card` needs min <= max <= " + Cardinality.UNBOUNDED);
        }
        return new Cardinality((int) card.min(), (int) max);
    }

    private record Table(int id, List<Property> columns, Constraints constraints) {}

    private Table table(TypeDecl type, List<Property> systemColumns, Map<String, PropertyDecl> properties) {
        int id = idOfPath.applyAsInt(Identities.path(type.kind(), type.name().text()));
        Map<String, Property> columns = new LinkedHashMap<>();
        systemColumns.forEach(column -> columns.put(column.name(), column));
        List<SchemaFile.Rule> rules = new ArrayList<>();
        properties.forEach((name, property) -> {
            int propertyId =
                    idOfPath.applyAsInt(Identities.path(type.kind(), type.name().text(), name));
            columns.put(
                    name,
                    new Property(
                            propertyId,
                            name,
                            typeOf(property),
                            property.type().nullable(),
                            annotations.ofProperty(property)));
            rules.addAll(property.rules());
        });
        rules.addAll(type.body().rules());
        properties.values().forEach(property -> annotations.checkEmbedding(type, property, columns));
        Constraints constraints = new ConstraintsBuilder(source, type, columns).build(rules, keyOrders.get(id));
        return new Table(id, List.copyOf(columns.values()), constraints);
    }

    private Map<String, PropertyDecl> declared(List<PropertyDecl> properties) {
        Map<String, PropertyDecl> byName = new LinkedHashMap<>();
        for (PropertyDecl property : properties) {
            Name name = property.name();
            if (name.text().startsWith("__") || RESERVED_PROPERTIES.contains(name.text())) {
                throw source.error(RESERVED_PROPERTY, name.at(), "the property name `" + name + "` is reserved");
            }
            if (byName.put(name.text(), property) != null) {
                throw source.error(DUPLICATE_PROPERTY, name.at(), "the property `" + name + "` is already declared");
            }
            typeOf(property);
        }
        return byName;
    }

    private ValueType typeOf(PropertyDecl property) {
        return property.type().resolve(source, BAD_PROPERTY_TYPE);
    }

    private String spelledType(PropertyDecl property) {
        return typeOf(property) + (property.type().nullable() ? "?" : "");
    }
}
