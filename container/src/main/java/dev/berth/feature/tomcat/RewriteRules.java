package dev.berth.feature.tomcat;

import dev.berth.core.config.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.catalina.valves.rewrite.RewriteCond;
import org.apache.catalina.valves.rewrite.RewriteMap;
import org.apache.catalina.valves.rewrite.RewriteRule;
import org.apache.catalina.valves.rewrite.RewriteValve;
import org.eclipse.jetty.xml.XmlParser.Node;

/** The rules of {@code WEB-INF/rewrite.config}, as Tomcat's own classes read them. */
final class RewriteRules {
    final List<RewriteRule> list = new ArrayList<>();

    RewriteRules(String text) throws Refusal {
        Map<String, RewriteMap> maps = new HashMap<>();
        List<RewriteCond> conditions = new ArrayList<>();
        List<Integer> lineOfRule = new ArrayList<>();
        int number = 0;
        try {
            for (String line : text.replaceFirst("^\ufeff", "").lines().toList()) {
                number++;
                Object parsed = RewriteValve.parse(line);
                if (parsed != null
                        && (line.contains("%{SSL:") || (parsed instanceof RewriteRule rule && rule.isHost()))) {
                    throw new Refusal("line " + number + " uses %{SSL:...} or the flag H, which Berth lacks.", "");
                }
                if (parsed instanceof RewriteCond condition) {
                    conditions.add(condition);
                } else if (parsed instanceof RewriteRule rule) {
                    conditions.forEach(rule::addCondition);
                    conditions.clear();
                    list.add(rule);
                    lineOfRule.add(number);
                } else if (parsed instanceof Object[] nameAndMap) {
                    maps.put((String) nameAndMap[0], (RewriteMap) nameAndMap[1]);
                }
            }
            for (int i = 0; i < list.size(); i++) {
                number = lineOfRule.get(i);
                list.get(i).parse(maps);
            }
        } catch (RuntimeException e) {
            throw new Refusal(
                    "line " + number + ": "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    "");
        }
    }

    /** Whether the element only turns the rules on. Berth applies them without it too. */
    static boolean isValve(Node element) {
        return Elements.labelOf(element).equals("org.apache.catalina.valves.rewrite.RewriteValve")
                && Set.of("className", "asyncSupported")
                        .containsAll(Elements.attributesOf(element).keySet());
    }
}
