package dev.berth.feature.naming;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Redacts a DataSource's URL and secrets from its driver's exceptions. */
final class Secrets {
    private static final String SECRET_KEY = "(?i)[\\w.-]*(?:pass|pwd|secret|token|key|credential)[\\w.-]*";
    /**
     * Matches a parameter whose name suggests a secret, or the password in {@code user:password@} or in Oracle's {@code
     * user/password@}.
     */
    private static final Pattern IN_URL =
            Pattern.compile(SECRET_KEY + "=(\\{[^}]*}|[^;&]+)|//[^/:@]*:(.+)@|:[^/:@]+/([^/].*)@");

    private static final int MIN_PART_LENGTH = 4;

    private final Pattern anySecret;

    /** @param variables the values of all environment variables; one that occurs in the settings may be a secret */
    Secrets(String url, Properties properties, Collection<String> variables) {
        Set<String> secrets = new HashSet<>();
        IN_URL.matcher(url).results().forEach(found -> secrets.add(lastGroup(found)));
        for (String key : properties.stringPropertyNames()) {
            if (key.matches(SECRET_KEY)) {
                secrets.add(properties.getProperty(key));
            }
        }
        String all = url + " " + properties.values();
        variables.stream()
                .filter(value -> value.length() >= MIN_PART_LENGTH && all.contains(value) && !value.equals(url))
                .filter(value -> !new File(value).isDirectory()) // HOME and PWD, in the path of a database file
                .forEach(secrets::add);
        anySecret = Pattern.compile(
                Stream.concat(Stream.of(url), secrets.stream().flatMap(Secrets::spellings))
                        .filter(secret -> !secret.isEmpty())
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .map(Pattern::quote)
                        .collect(Collectors.joining("|")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    /** Flattens the failure and its causes into one exception, with the secrets redacted from its message. */
    SQLException hiddenIn(Throwable failure) {
        String text = ExceptionUtils.getThrowableList(failure).stream()
                .map(each -> each instanceof SQLException ? String.valueOf(each.getMessage()) : each.toString())
                .distinct()
                .collect(Collectors.joining("; caused by "));
        String redacted = anySecret.matcher(text).replaceAll("***");
        return failure instanceof SQLException sql
                ? new SQLException(redacted, sql.getSQLState(), sql.getErrorCode())
                : new SQLException(redacted);
    }

    /** A driver may quote or encode a secret, or cut it at punctuation, so each longer word in it is redacted too. */
    private static Stream<String> spellings(String secret) {
        Stream<String> words = Pattern.compile("%\\p{XDigit}{2}|[^\\p{Alnum}]")
                .splitAsStream(secret)
                .filter(word -> word.length() >= MIN_PART_LENGTH);
        return Stream.concat(Stream.of(secret, URLEncoder.encode(secret, UTF_8)), words);
    }

    private static String lastGroup(MatchResult found) {
        return Stream.of(found.group(1), found.group(2), found.group(3))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
    }
}
