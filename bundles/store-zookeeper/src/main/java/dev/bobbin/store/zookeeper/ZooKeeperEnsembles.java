package dev.bobbin.store.zookeeper;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.Ensemble;
import dev.bobbin.daemon.store.EnsembleFile;
import dev.bobbin.daemon.store.Ensembles;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** Offers ensembles on ZooKeeper. */
@Component
public final class ZooKeeperEnsembles implements Ensembles {
    @Override
    public Ensemble join(Settings settings, Path confDirectory, EnsembleFile file, String id, Runnable onChange) {
        return new ZooKeeperEnsemble(ZooKeeperSettings.from(settings, confDirectory), file, id, onChange);
    }
}
