package omnigraph.graph.result;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What all results of one query have in common. It is made once, so that names are encoded once. */
public final class ResultShape {
    final String queryName;
    final List<ResultColumn> columns;
    final List<String> columnNames;
    final Member[] members;
    final @Nullable ResultRanking ranking;

    /** A member of a row's object, or of a node's. It has fields only if it is a node. */
    static final class Member {
        final SerializedString name;
        final Member[] fields;

        private Member(ResultColumn column) {
            name = new SerializedString(column.name());
            fields = switch (column) {
                case ResultColumn.Value _ -> new Member[0];
                case ResultColumn.Node node -> of(node.fields());
            };
        }

        private static Member[] of(List<? extends ResultColumn> columns) {
            return columns.stream().map(Member::new).toArray(Member[]::new);
        }
    }

    public ResultShape(String queryName, List<ResultColumn> columns, @Nullable ResultRanking ranking) {
        this.queryName = queryName;
        this.ranking = ranking;
        this.columns = List.copyOf(columns);
        this.columnNames = columns.stream().map(ResultColumn::name).toList();
        this.members = Member.of(columns);
    }
}
