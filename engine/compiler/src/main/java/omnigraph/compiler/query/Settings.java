package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.BAD_SETTING;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Setting;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.QueryFile.SettingDecl;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.syntax.Term.Constant;

/** Where the first lines of a file leave each setting. */
public record Settings(Map<Setting, Object> values, Set<Setting> resets) {

    public static Settings of(List<SettingDecl> declarations, Source source) {
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        Set<Setting> resets = EnumSet.noneOf(Setting.class);
        for (SettingDecl declaration : declarations) {
            Constant value = declaration.value();
            if (value == null) {
                List<Setting> named = oneOrAll(declaration.name(), source);
                named.forEach(values::remove);
                resets.addAll(named);
                continue;
            }
            Setting setting = one(declaration.name(), source);
            try {
                values.put(setting, setting.check(value.value()));
            } catch (GraphException e) {
                throw source.error(BAD_SETTING, value.at(), e.getMessage());
            }
            resets.remove(setting);
        }
        return new Settings(Map.copyOf(values), Set.copyOf(resets));
    }

    static List<Setting> oneOrAll(Name name, Source source) {
        return name.is("all") ? List.of(Setting.values()) : List.of(one(name, source));
    }

    private static Setting one(Name name, Source source) {
        try {
            return Setting.named(name.text());
        } catch (GraphException e) {
            throw source.error(BAD_SETTING, name.at(), e.getMessage());
        }
    }
}
