package dev.bobbin.hadoop.site;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileSystem;

/**
 * A {@link SiteFileSystem} behind Hadoop's other interface, which its log formats use. That one has no way to close, so this
 * borrows the current user's from the cache.
 */
public final class SiteFileContext extends DelegateToFileSystem {
    /** Hadoop calls it by reflection. */
    public SiteFileContext(URI uri, Configuration hadoop) throws IOException, URISyntaxException {
        super(uri, FileSystem.get(uri, hadoop), hadoop, uri.getScheme(), false);
    }
}
