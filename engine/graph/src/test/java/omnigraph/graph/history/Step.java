package omnigraph.graph.history;

import java.io.Serializable;

/** What one call meant, with the values that its client had read. */
sealed interface Step extends Serializable {

    /** Whether the client would read the same here. */
    default boolean readsHoldIn(Office office, long generation) {
        return true;
    }

    Office applyTo(Office office);

    record Read(Office seen) implements Step {
        @Override
        public boolean readsHoldIn(Office office, long generation) {
            return office.equals(seen);
        }

        @Override
        public Office applyTo(Office office) {
            return office;
        }
    }

    /** A transaction that writes all that it reads, so that a wrong order is a lost update. */
    record Transfer(long from, long fromBalance, long to, long toBalance) implements Step {
        @Override
        public boolean readsHoldIn(Office office, long generation) {
            return office.get(from).balance() == fromBalance && office.get(to).balance() == toBalance;
        }

        @Override
        public Office applyTo(Office office) {
            return office.withBalance(from, fromBalance - 1).withBalance(to, toBalance + 1);
        }
    }

    /** A transaction that writes beside what it reads: one goes off call if the other is on, and else goes on. */
    record Swap(long person, long colleague, boolean colleagueOnCall) implements Step {
        @Override
        public boolean readsHoldIn(Office office, long generation) {
            return office.get(colleague).onCall() == colleagueOnCall;
        }

        @Override
        public Office applyTo(Office office) {
            return office.withOnCall(person, !colleagueOnCall);
        }
    }

    /** An update whose {@code where} names the old value. */
    record GuardedIncrement(long person, long balance) implements Step {
        @Override
        public Office applyTo(Office office) {
            return office.get(person).balance() == balance ? office.withBalance(person, balance + 1) : office;
        }
    }

    /** An update that expects the head at which its client read. */
    record ConditionalIncrement(long person, long balance, long expectedGeneration) implements Step {
        @Override
        public boolean readsHoldIn(Office office, long generation) {
            return generation == expectedGeneration;
        }

        @Override
        public Office applyTo(Office office) {
            return office.withBalance(person, balance + 1);
        }
    }

    record TakeBadge(long person, long badge) implements Step {
        @Override
        public Office applyTo(Office office) {
            return office.withBadge(person, badge);
        }
    }

    record Follow(long person) implements Step {
        @Override
        public Office applyTo(Office office) {
            return office.withFollows(person, office.get(person).follows() + 1);
        }
    }

    record Unfollow(long person) implements Step {
        @Override
        public Office applyTo(Office office) {
            return office.withFollows(person, 0);
        }
    }
}
