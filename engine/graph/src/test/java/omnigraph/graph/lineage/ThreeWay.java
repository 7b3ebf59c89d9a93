package omnigraph.graph.lineage;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeOptions.Granularity;
import omnigraph.graph.merge.MergeOptions.Side;

/** The rules of a merge, applied to every entity of whole contents. */
record ThreeWay(List<Content> bases, Content source, Content target, MergeOptions options, boolean isRevert) {

    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;
        final ErrorCode code;

        Refusal(ErrorCode code) {
            this.code = code;
        }
    }

    Content result() throws Refusal {
        Layout layout = layout();
        checkLosesNoWrite(source, layout);
        checkLosesNoWrite(target, layout);
        var carried = new ThreeWay(
                bases.stream().map(base -> base.under(layout)).toList(),
                source.under(layout),
                target.under(layout),
                options,
                isRevert);
        var merged = new TreeMap<String, Map<String, String>>();
        for (String id : keys(source.entities(), target.entities())) {
            Map<String, String> values = carried.entity(id);
            if (values != null) {
                merged.put(id, values);
            }
        }
        Content result = new Content(layout, merged);
        if (!result.isValid()) {
            throw new Refusal(ErrorCode.MERGE_CONFLICT);
        }
        return result;
    }

    private Layout layout() throws Refusal {
        if (source.layout().equals(target.layout()) || isAsInBases(source, Content::layout)) {
            return target.layout();
        }
        // A revert does not bring a dropped property back.
        boolean revives = source.layout().extras().stream()
                .anyMatch(extra -> !target.layout().has(extra.identity()) && isRevert);
        if (isAsInBases(target, Content::layout) && !revives) {
            return source.layout();
        }
        throw new Refusal(ErrorCode.SCHEMA_CONFLICT);
    }

    private void checkLosesNoWrite(Content side, Layout layout) throws Refusal {
        for (var entity : side.entities().entrySet()) {
            for (String column : entity.getValue().keySet()) {
                if (!layout.has(column)
                        && !isAsInBases(
                                side,
                                content -> content.entities()
                                        .getOrDefault(entity.getKey(), Map.of())
                                        .get(column))) {
                    throw new Refusal(ErrorCode.SCHEMA_CONFLICT);
                }
            }
        }
    }

    private Map<String, String> entity(String id) throws Refusal {
        Function<Content, Map<String, String>> whole =
                content -> content.entities().get(id);
        boolean joins = options.granularity() == Granularity.PROPERTY
                && isAsInBases(bases.getFirst(), whole)
                && Stream.of(bases.getFirst(), source, target).map(whole).allMatch(Objects::nonNull);
        if (!joins) {
            return choose(whole);
        }
        Map<String, String> joined = new HashMap<>();
        for (String column : keys(whole.apply(source), whole.apply(target))) {
            joined.put(column, choose(whole.andThen(values -> values.get(column))));
        }
        joined.values().removeIf(Objects::isNull);
        return joined;
    }

    private <T> T choose(Function<Content, T> part) throws Refusal {
        if (isAsInBases(source, part) || Objects.equals(part.apply(source), part.apply(target))) {
            return part.apply(target);
        }
        if (isAsInBases(target, part)) {
            return part.apply(source);
        }
        if (options.prefer() == null) {
            throw new Refusal(ErrorCode.MERGE_CONFLICT);
        }
        return part.apply(options.prefer() == Side.SOURCE ? source : target);
    }

    private boolean isAsInBases(Content side, Function<Content, ?> part) {
        return bases.stream().allMatch(base -> Objects.equals(part.apply(base), part.apply(side)));
    }

    private static TreeSet<String> keys(Map<String, ?> one, Map<String, ?> another) {
        var keys = new TreeSet<>(one.keySet());
        keys.addAll(another.keySet());
        return keys;
    }
}
