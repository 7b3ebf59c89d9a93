package omnigraph.graph.history;

import io.vavr.collection.List;
import io.vavr.collection.TreeMap;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.Snapshot;

/** The model: a few people, numbered from 0, so that clients often meet. */
record Office(TreeMap<Long, Person> people) implements Serializable {
    static final int PEOPLE = 4;

    static final String SCHEMA = """
            node Person { number: I64 @key  balance: I64  onCall: Bool  badge: I64? @unique }
            edge Follows: Person -> Person @card(0..2)
            """;

    static final QueryRequest HIRE = QueryRequest.of(List.range(0, PEOPLE)
            .map("insert Person { number: %d, balance: 0, onCall: true }"::formatted)
            .mkString("query hire() {", " ", "}"));

    private static final int MAX_FOLLOWS = 2;

    private static final QueryRequest EVERYONE = QueryRequest.of("""
            query q() {
              match { $p: Person }
              return { $p.number as number, $p.balance as balance, $p.onCall as onCall, $p.badge as badge }
            }""");

    private static final QueryRequest FOLLOWERS =
            QueryRequest.of("query q() { match { $p $e:follows $o } return { $p.number as number } }");

    record Person(long balance, boolean onCall, Long badge, int follows) implements Serializable {}

    static Office of(Snapshot snapshot) {
        List<Object> followers = List.ofAll(snapshot.query(FOLLOWERS).toList()).map(row -> row.get("number"));
        TreeMap<Long, Person> people = TreeMap.empty();
        for (Map<String, Object> row : snapshot.query(EVERYONE).toList()) {
            Long number = (Long) row.get("number");
            people = people.put(
                    number,
                    new Person(
                            (Long) row.get("balance"),
                            (Boolean) row.get("onCall"),
                            (Long) row.get("badge"),
                            followers.count(number::equals)));
        }
        return new Office(people);
    }

    Person get(long number) {
        return people.get(number).get();
    }

    /** Whether {@code @unique} and {@code @card} hold. */
    boolean keepsTheRules() {
        var badges = people.values().map(Person::badge).filter(Objects::nonNull);
        return badges.distinct().size() == badges.size()
                && people.values().forAll(person -> person.follows <= MAX_FOLLOWS);
    }

    Office withBalance(long number, long balance) {
        return change(number, was -> new Person(balance, was.onCall, was.badge, was.follows));
    }

    Office withOnCall(long number, boolean onCall) {
        return change(number, was -> new Person(was.balance, onCall, was.badge, was.follows));
    }

    Office withBadge(long number, long badge) {
        return change(number, was -> new Person(was.balance, was.onCall, badge, was.follows));
    }

    Office withFollows(long number, int follows) {
        return change(number, was -> new Person(was.balance, was.onCall, was.badge, follows));
    }

    private Office change(long number, UnaryOperator<Person> change) {
        return new Office(people.put(number, change.apply(get(number))));
    }
}
